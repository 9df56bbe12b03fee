"""What to read from a table. Importing this loads neither pandas nor Numba."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, field_validator

if TYPE_CHECKING:
    from mirrorlab.tables.kinds import Table

Kind = Literal["prices", "relatives", "losses", "regression"]
Order = Literal["oldest-first", "newest-first"]
Decimal = Literal["point", "comma"]


class TableSpec(BaseModel):
    """A file and how to read it. Each field is also an option of `mirrorlab compare`."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    file: Path
    kind: Kind
    columns: list[str] | None = Field(
        default=None, min_length=1, description="Names or positions; by default all with numbers."
    )
    target: str | None = Field(default=None, description="The column that a regression predicts.")
    header: bool | None = Field(default=None, description="Whether a row names the columns.")
    decimal: Decimal | None = Field(default=None, description="The decimal mark.")
    order: Order | None = Field(default=None, description="The order of the rows in the file.")
    sheet: str | None = Field(default=None, description="The sheet of a workbook.")
    skip_incomplete: bool = Field(default=False, description="Leave out rows with empty cells.")
    trust_kind: bool = Field(default=False, description="Do not check prices against relatives.")

    @field_validator("target")
    @classmethod
    def _goes_with_regression(cls, target: str | None, earlier: ValidationInfo) -> str | None:
        if target is not None and earlier.data.get("kind", "regression") != "regression":
            raise ValueError(f"only the kind regression has a target, not {earlier.data['kind']}")
        return target

    def read(self) -> "Table":
        """The table's losses, with the names of its columns and rounds."""
        from mirrorlab.tables.block import read_block
        from mirrorlab.tables.kinds import as_losses

        try:
            return as_losses(read_block(self), self)
        except ValueError as error:
            raise ValueError(f"{self.file}: {error}") from None


def read_losses(
    path: str | Path,
    kind: Kind,
    columns: list[str] | None = None,
    target: str | None = None,
    **options: Any,
) -> "Table":
    """Read a table of losses. The options are the other fields of `TableSpec`."""
    return TableSpec(file=Path(path), kind=kind, columns=columns, target=target, **options).read()
