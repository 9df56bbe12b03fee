"""The workflow's machinery: config, plan, jobs, storage and provenance."""
