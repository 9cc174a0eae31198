"""Pictures of models: as text for a terminal, and as files."""
