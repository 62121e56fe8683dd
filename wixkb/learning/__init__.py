"""Learning labels by analogy: pools of examples, the settings that suit them, and answers from their remindings."""
