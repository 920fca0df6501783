"""config.yaml as typed objects. Only `config` and `sweeps` check them, and only they import pydantic."""
