"""What the Snakefile imports: the jobs that a config calls for, and how a run behaves. Its imports stay light."""
