# What makes a plain `snakemake --cores 4` right.
rerun-incomplete: true    # finish what an interrupted run began
nolock: true              # Snakemake's lock outlives a killed run; the workflow takes one that does not
keep-going: true          # one data set's bad file does not stop the others
scheduler: greedy         # the default takes longer to plan than most jobs take to run
max-checksum-file-size: 0 # the workflow keeps its own checksums of your files
logger: textsweep         # a line per job, in place of Snakemake's own messages
quiet: host
