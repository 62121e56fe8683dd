"""How a knowledge base chooses its settings, by trying them on its own examples."""
