# usage: awk -f page.awk STYLE.css... MODULE.js... page.html
# Puts the styles and the modules into the page, less what a browser has no use for.

FILENAME ~ /\.css$/ {
    sub(/^ +/, "")
    style = style $0 "\n"
    next
}

FILENAME ~ /\.js$/ {
    if (/^import /)
        importing = 1
    if (importing) {
        importing = !/;$/
        next
    }
    sub(/^ +/, "")
    sub(/^export /, "")
    if (!/^(\/\/|\/\*\*$|\*[ \/]|\*$|\/\*\*.*\*\/$|$)/)
        script = script $0 "\n"
    next
}

/\/\* STYLE \*\// { printf "%s", style; next }
/\/\* SCRIPT \*\// { printf "%s", script; next }
{ print }
