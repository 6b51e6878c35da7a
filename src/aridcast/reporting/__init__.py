"""What users read: tables as files, and summaries in words."""
