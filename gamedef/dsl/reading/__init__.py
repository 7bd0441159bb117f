"""Files in; one merged YAML document out, each node knowing its place."""
