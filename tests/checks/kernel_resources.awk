# Reads AMD assembly or what `ptxas -v` prints, and lists what each kernel uses. Fails if a function
# spills vector registers, or a kernel needs more than OpenCL 1.2 promises. Private memory that is
# no spill holds arrays, such as a traversal's stack, and is only listed.

function refuse(cause) {
    print "error: " name " " cause
    failed = 1
}

function report(registers, argument_bytes) {
    printf "    %-28s %3d registers %5d bytes private %5d bytes local\n",
        name, registers, private_bytes, local_bytes
    if (local_bytes > 32768)
        refuse("needs " local_bytes " bytes of local memory, over 32768")
    if (argument_bytes > 1024)
        refuse("has " argument_bytes " bytes of arguments, over 1024")
}

# The metadata count only a kernel's own spills, and the comments those of its callees too. A store
# with all lanes switched on merely saves the register that holds a callee's return address.
/^[A-Za-z_][A-Za-z0-9_.]*: +; @/ { name = substr($1, 1, length($1) - 1) }
/Folded Spill/ && before !~ /s_or_saveexec/ && !spills[name]++ { refuse("spills vector registers") }
{ before = $0 }

/\.offset:/ { offset = $NF }
/\.size:/ { size = $NF }
/\.value_kind:/ && $NF !~ /^hidden/ { arguments_end = offset + size }
/^    \.group_segment_fixed_size:/ { local_bytes = $2 }
/^    \.name:/ { name = $2 }
/^    \.private_segment_fixed_size:/ { private_bytes = $2 }
/^    \.vgpr_count:/ { report($2, arguments_end) }
/^    \.vgpr_spill_count:/ && $2 > 0 && !spills[name] { refuse("spills vector registers") }

/^ptxas.* (error|fatal)/ { print }
/^ptxas.* Function properties for/ { name = $NF }
/bytes spill stores/ {
    private_bytes = $1
    if ($5 > 0)
        refuse("spills vector registers")
}
/^ptxas.* Used [0-9]+ registers/ {
    local_bytes = match($0, /[0-9]+ bytes smem/) ? substr($0, RSTART) + 0 : 0
    report($5, 0)
}

END { exit failed }
