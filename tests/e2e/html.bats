# `hotline html`. The tests in tests/browser/ click through the pages that setup_file makes.
load common
load viewers

setup_file() {
    export PAGES=$BATS_FILE_TMPDIR
    cd "$PAGES" || return
    profile_phases before
    profile_phases after 0.2
    profile_hostile hostile
    mpif90.openmpi -O3 -g "$PROGRAMS/stencil.f90" -o stencil.exe
    hotline run -o stencil ./stencil.exe 6000 >stencil.log 2>&1
    hotline html before -o before.html
    hotline html before after -o both.html
    hotline html hostile -o hostile.html
    hotline html stencil -o stencil.html
}

in_browser() {
    [ -d "$ROOT/tests/node_modules/playwright-core" ] || lacks "needs npm's packages: run make/provide test"
    node --test-reporter=spec "$ROOT/tests/browser/$1.test.mjs"
}

@test "the page's numbers are the terminal's, under every filter" {
    in_browser numbers
}

@test "summary, flame graph, trees, tables and source answer the mouse and the keys" {
    in_browser views
}

@test "the timeline and the heat map zoom, select and lead to the source" {
    in_browser timeline
}

@test "two results are compared, and hostile text stays text" {
    in_browser pages
}

@test "only the sampled parts of the source are embedded, and the command says so" {
    run -0 hotline html "$PAGES/before" -o page.html
    [[ $output == *"sampled parts of your source"*"--no-source"* ]]
    grep -q 'the late line' page.html
    grep -q 'whose profile is known' "$PROGRAMS/phases.c"
    run ! grep -q 'whose profile is known' page.html
}

@test "--no-source leaves the source out" {
    run -0 hotline html --no-source "$PAGES/before" -o page.html
    [[ $output == *"no source text"* ]]
    run ! grep -qe 'the late line' -e 'BURN' page.html
}

@test "two profiles are one result if they are of one run, and two if not" {
    hotline html "$PAGES"/before/pc_hits_[01].hotline -o one.html
    grep -q '"comparison":null' one.html
    hotline html "$PAGES"/{before,after}/pc_hits_0.hotline -o two.html
    grep -q '"comparison":{' two.html
}

@test "a failure names its cause and leaves the old page" {
    echo old >page.html
    run -1 hotline html nowhere -o page.html
    [[ $output == *nowhere* ]]
    [ "$(cat page.html)" = old ]
    run -1 hotline html "$PAGES/before" -o page.html/inside.html
    [[ $output == *page.html/inside.html* ]]
    run -2 hotline html "$PAGES/before"
    [[ $output == *"-o FILE"* ]]
}

@test "the commands in docs/viewers.md work" {
    ln -s "$PAGES/before" result
    ln -s "$PAGES"/{before,after} .
    doc_block docs/viewers.md sh >commands
    sh -e commands
    for file in profile.html change.html shared.html stacks.folded cpu.pb.gz callgrind.out trace.json; do
        [ -s "$file" ]
    done
}
