"""Which archive Rasa is running, from what Rasa itself wrote."""

import math
import time

from rasa_s2stemp.nlg.turn import Stamp

OVERLAP_SECONDS = 30.0  # How long an archive still counts as running after Rasa last stamped it.
PAUSE_SECONDS = 1800.0  # How long a conversation may rest, and still be on the replica that it was on.


class Running:
    """Usually one archive, and two while replicas of Rasa differ. Only the event loop changes it."""

    def __init__(self) -> None:
        self._times: dict[str, float] = {}

    @property
    def latest(self) -> str | None:
        times = self._times
        return max(times, key=times.__getitem__, default=None)

    def choose(self, stamp: Stamp | None, claimed: str | None) -> str | None:
        """A request's archive: the one that its message claims, only if Rasa's own stamps bear that out."""
        if stamp is None:
            return claimed if claimed is None or claimed in self._times else self.latest
        # A time in the future would outlast every later deployment.
        stamped = min(stamp.time, time.time())
        if stamped > self._times.get(stamp.model_id, -math.inf):
            times = {**self._times, stamp.model_id: stamped}
            since = max(times.values()) - OVERLAP_SECONDS
            self._times = {model_id: seen for model_id, seen in times.items() if seen >= since}
        stays = claimed == stamp.model_id and stamped >= max(self._times.values(), default=0) - PAUSE_SECONDS
        return claimed if stays or claimed in self._times else self.latest
