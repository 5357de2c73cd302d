"""What this process has done since it started, for Prometheus. Labels come from furnace files, never from messages."""

from prometheus_client import Counter, Histogram

READINGS = Counter("tuyere_readings", "Reading messages accepted.", ["furnace"])
LATE_READINGS = Counter("tuyere_late_readings", "Process readings for an hour that was already published.", ["furnace"])
IGNORED_VALUES = Counter("tuyere_ignored_values", "Values left out of accepted readings.", ["furnace", "cause"])
PUBLISHED = Counter("tuyere_published_messages", "Messages that Kafka has acknowledged.", ["kind"])
INPUT_GAPS = Counter("tuyere_input_gaps", "Times that unread input was lost or its topic was replaced.", ["cause"])
JOBS = Counter("tuyere_jobs", "Attempts at nightly advice and retraining.", ["kind", "outcome"])
BATCH_SECONDS = Histogram("tuyere_batch_duration_seconds", "Time to decode, predict and commit one batch.")

# A counter that first appears at 1 shows no increase, so alerts would miss its first event.
for _kind in ("predictions", "recommendations", "rejected"):
    PUBLISHED.labels(_kind)
for _cause in ("retention", "replaced"):
    INPUT_GAPS.labels(_cause)
for _kind in ("advice", "retraining"):
    for _outcome in ("done", "failed"):
        JOBS.labels(_kind, _outcome)
