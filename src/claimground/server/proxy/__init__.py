"""An OpenAI-compatible proxy that checks each answer on its way back."""
