"""Takes out of pictures, videos and documents the place where they were made."""
