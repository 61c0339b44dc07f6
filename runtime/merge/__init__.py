"""Write the engine's decisions into files."""
