"""What a knowledge base holds, as named graphs."""
