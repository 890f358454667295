from __future__ import annotations

import pathlib
import shutil
import uuid

from .options import Path


def replace_file(path: Path, text: str) -> None:
    """In one step, so that a kill or a full disk leaves the earlier file whole."""
    target = pathlib.Path(path)
    if target.exists() and not target.is_file():  # A pipe or a device has nothing to keep.
        target.write_text(text, encoding="utf-8")
        return
    target = target.resolve()
    draft = target.with_name(f".fleetsim-{uuid.uuid4().hex}")
    try:
        draft.write_text(text, encoding="utf-8")
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)
