# Reads figures out of pc_hits texts and CSV reports.

# hits_in FILE [PATTERN]: the hits of the rows that match, or of all rows.
hits_in() {
    awk -v pattern="${2:-}" '/^0x/ && $0 ~ pattern { sum += $2 } END { print sum + 0 }' "$1"
}

# line_of MARK PROGRAM: the line of tests/programs/PROGRAM that ends in the comment MARK.
line_of() {
    grep -n " $1\$" "$PROGRAMS/$2" | cut -d: -f1
}

# csv_value COLUMN KEY_COLUMN KEY: sums COLUMN over the rows on stdin whose KEY_COLUMN ends in KEY.
csv_value() {
    python3 -c '
import csv, sys
column, key_column, key = sys.argv[1:]
print(sum(float(row[column] or 0) for row in csv.DictReader(sys.stdin) if row[key_column].endswith(key)))
' "$@"
}

# near VALUE EXPECTED TOLERANCE: each may be an arithmetic expression.
near() {
    echo "is $1 within $3 of $2?"
    awk "BEGIN { exit !(($1) >= ($2) - ($3) && ($1) <= ($2) + ($3)) }"
}
