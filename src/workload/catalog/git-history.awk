# Prints a history for `git fast-import`. Fixed dates give the same hashes everywhere.
# Variables: commits, files. The first commit adds every file; each later one edits three, f0.c among them.

function edit(file, commit,    line, text) {
    value[file, commit % LINES] = commit
    for (line = 0; line < LINES; line++)
        text = text "int f" file "_" line " = " ((file, line) in value ? value[file, line] : 0) ";\n"
    printf "M 100644 inline d%d/f%d.c\ndata %d\n%s\n", file % 10, file, length(text), text
}

BEGIN {
    LINES = 80
    for (commit = 1; commit <= commits; commit++) {
        message = (commit % 7 ? "Change " : "Fix ") commit
        printf "commit refs/heads/main\ncommitter Author%d <author@example.invalid> %d +0000\n", commit % 5, 1000000000 + commit * 3600
        printf "data %d\n%s\n", length(message), message
        for (i = 0; i < (commit == 1 ? files : 3); i++)
            edit(commit == 1 || i == 0 ? i : (commit * 37 + i * 101) % files, commit)
        if (commit == 1)
            print "reset refs/tags/first\nfrom refs/heads/main\n"
        if (commit == int((commits + 1) / 2))
            print "reset refs/tags/middle\nfrom refs/heads/main\n"
    }
}
