"""LinkedIn's data export, as the zip or its folder, which becomes the CV."""
