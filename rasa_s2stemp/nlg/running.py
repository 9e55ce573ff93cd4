"""Which archive Rasa is running, from what Rasa itself wrote."""

from rasa_s2stemp.nlg.turn import Stamp

OVERLAP_SECONDS = 30.0  # How long an archive still counts as running after Rasa last stamped it.


class Running:
    """Usually one archive, and two while replicas of Rasa differ. Only the event loop changes it."""

    def __init__(self) -> None:
        self._times: dict[str, float] = {}

    @property
    def latest(self) -> str | None:
        times = self._times
        return max(times, key=times.__getitem__, default=None)

    def choose(self, stamp: Stamp | None, claimed: str | None) -> str | None:
        """A request's archive: the one that its message claims, only if Rasa is known to be running that."""
        if stamp and stamp.time > self._times.get(stamp.model_id, float("-inf")):
            times = {**self._times, stamp.model_id: stamp.time}
            since = max(times.values()) - OVERLAP_SECONDS
            self._times = {model_id: time for model_id, time in times.items() if time >= since}
        if stamp is None and claimed is None:
            return None
        return claimed if claimed in self._times else self.latest
