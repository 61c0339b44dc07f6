"""What a learned file says of its taggers."""
