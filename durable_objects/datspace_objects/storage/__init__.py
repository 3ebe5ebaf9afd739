"""What the objects share for storing: tables, migrations, hash chains and their export."""
