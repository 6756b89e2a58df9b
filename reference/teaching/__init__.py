"""What the lessons are written with, and what turns them into pages."""
