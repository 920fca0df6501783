import csv
import io

from hypothesis import given
from hypothesis import strategies as st

from textsweep.files.tables import TableWriter

CELLS = st.text('a ,\t"\r\né') | st.none() | st.integers() | st.floats() | st.booleans()


@given(st.lists(st.tuples(CELLS, CELLS, st.floats())), st.sampled_from(["csv", "tsv"]))
def test_a_table_reads_back_as_the_one_that_csv_writes(rows, form):
    ours, theirs, header = io.StringIO(), io.StringIO(), ["a,b", 'c"', "d"]
    dialect = {"delimiter": "," if form == "csv" else "\t"}
    TableWriter(ours, form, for_people=False).write_rows(header, rows)
    csv.writer(theirs, **dialect).writerows([header, *rows])
    found, expected = (
        csv.reader(io.StringIO(own.getvalue(), newline=""), **dialect) for own in (ours, theirs)
    )
    assert list(found) == list(expected)
