"""For the operator: health checks, the doctor and backups."""
