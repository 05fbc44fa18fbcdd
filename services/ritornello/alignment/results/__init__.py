"""What a method finds, and its arrangement in rows."""
