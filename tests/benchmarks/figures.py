"""A measured figure, and its row in the table."""

from dataclasses import dataclass

_ROW = "{:<42} {:>10}  {:<24} {:>10} {:>6}  {:<10} {}"
HEADING = _ROW.format("Figure", "Hashmark", "Baseline", "", "Ratio", "Target", "").rstrip()


@dataclass
class Figure:
    """`most` bounds the ratio where there is a baseline, and otherwise the value."""

    name: str
    value: float
    unit: str
    against: str = ""
    baseline: float | None = None
    most: float | None = None

    def _amount(self, value):
        return f"{value:,.{0 if self.unit == 'B' else 1}f} {self.unit:<2}"

    def __str__(self):
        judged, baseline, ratio, unit = self.value, "", "", f" {self.unit}"
        if self.baseline is not None:
            judged = self.value / self.baseline
            baseline, ratio, unit = self._amount(self.baseline), f"{judged:.2f}x", "x"
        target = verdict = ""
        if self.most is not None:
            target = f"<= {round(self.most, 2):g}{unit}"
            verdict = "met" if judged <= self.most else "MISSED"
        value = self._amount(self.value)
        return _ROW.format(
            self.name, value, self.against, baseline, ratio, target, verdict
        ).rstrip()
