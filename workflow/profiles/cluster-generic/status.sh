#!/bin/sh
# Print running, success or failed for a job. Without this, a killed job is waited for for ever.
case $(squeue --noheader --states=all --format=%T --jobs="${1%%;*}" 2>&1) in
BOOT_FAIL | CANCELLED | DEADLINE | FAILED | NODE_FAIL | OUT_OF_MEMORY | PREEMPTED | TIMEOUT)
    echo failed ;;
# Slurm forgets finished jobs. Snakemake still checks that their outputs are there.
COMPLETED | "" | *"Invalid job id"*)
    echo success ;;
*)
    echo running ;;
esac
