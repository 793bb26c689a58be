# Cuts an exercise's starter from its step.
#
#     awk -f starter.awk -v name=NAME [-v solved=1] COURSE STEP
#
# The lines from "// begin exercise NAME" to "// end exercise" are left out. So are those of a later
# exercise, which would give its answer away. What follows "the starter has:" takes their place.
# With `solved`, the exercise's own lines stay.

FNR == NR {
    position[$1] = FNR
    next
}

/^ *\/\/ begin exercise / {
    owner = $4
    cutting = position[owner] >= position[name] + solved
    next
}

/^ *\/\/ end exercise/ {
    indent = substr($0, 1, index($0, "/") - 1)
    if (cutting && owner == name)
        print indent "// TODO: your code goes here."
    else if (cutting)
        print indent "// This part belongs to a later exercise, " owner "."
    if (cutting && sub(/.*the starter has: /, ""))
        print indent $0
    cutting = 0
    next
}

!cutting
