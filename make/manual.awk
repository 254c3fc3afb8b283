# Turns the help of one command into a subsection of the manual page.
function escaped(text) {
    sub(/^ +/, "", text)
    gsub(/\\/, "\\\\e", text)
    gsub(/-/, "\\-", text)
    gsub(/\|/, "|\\:", text)
    return "\\&" text
}

sub(/^Usage: /, "") { print ".SS " escaped($0); next }
/^$/ { after_gap = NR > 2; next }
/^Options:/ { after_gap = 0; next }

match($0, /^  (-., |    )--[a-z-]+( [^ ]+)?/) {
    print ".TP\n.B " escaped(substr($0, 1, RLENGTH))
    $0 = substr($0, RLENGTH + 1)
}

after_gap { print ".PP"; after_gap = 0 }
/[^ ]/ { print escaped($0) }
