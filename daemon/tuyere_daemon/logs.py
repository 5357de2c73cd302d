"""Structured logs on standard error: one JSON object a line, so that no text can forge another entry."""

import logging
import sys

import structlog
from structlog.typing import Processor

from tuyere_daemon.kafka.topics import DENIED


def configure_logging(level: str) -> None:
    shared: list[Processor] = [structlog.processors.add_log_level, structlog.processors.TimeStamper(fmt="iso")]
    structlog.configure(
        processors=[*shared, structlog.stdlib.ProcessorFormatter.wrap_for_formatter],
        logger_factory=structlog.stdlib.LoggerFactory(),
    )
    rendering: list[Processor] = [
        structlog.stdlib.ProcessorFormatter.remove_processors_meta,
        structlog.processors.format_exc_info,
        structlog.processors.JSONRenderer(),
    ]
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(structlog.stdlib.ProcessorFormatter(foreign_pre_chain=shared, processors=rendering))
    handler.addFilter(_is_not_a_denial)
    logging.basicConfig(handlers=[handler], level=logging.ERROR, force=True)
    logging.captureWarnings(True)
    logging.getLogger("tuyere_daemon").setLevel(level.upper())
    for subclassed in ("app", "transport"):  # Faust logs under the module of the subclass
        logging.getLogger(f"tuyere_daemon.agent.{subclassed}").setLevel(logging.ERROR)
    # aiokafka logs every retry as an error, ten times a second; Tuyere reports the outage once.
    logging.getLogger("aiokafka").setLevel(logging.WARNING if level == "debug" else logging.CRITICAL)


def _is_not_a_denial(record: logging.LogRecord) -> bool:
    """A denied permission ends the daemon with one message of its own, and Faust would add two tracebacks."""
    return not (record.exc_info and isinstance(record.exc_info[1], DENIED))
