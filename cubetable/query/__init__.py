"""What a query asks for, and what it returns."""
