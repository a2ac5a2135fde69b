problem_format_version: 2025-09
type: @TYPE@
name: @NAME@
uuid: @UUID@
limits:
  time_limit: 2
  memory: 512
