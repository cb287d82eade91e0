#!/bin/sh
# Print running, success or failed for a job. Without this, a killed job is waited for for ever.
# Where there are several clusters, sbatch names a job ID;CLUSTER.
job=${1%%;*}
case $1 in *\;*) cluster=--clusters=${1#*;} ;; *) cluster= ;; esac

state=$(squeue $cluster --noheader --states=all --format=%T --jobs="$job" 2>&1 | grep -v '^CLUSTER:')
case $state in "" | *"Invalid job id"*)
    # Slurm soon forgets a finished job. Its accounts remember it, if the site keeps any.
    state=$(sacct $cluster --noheader --allocations --parsable2 --format=State --jobs="$job" \
        2>/dev/null | tail -n 1)
    # Otherwise the outputs decide: Snakemake fails a job that lacks one, and they appear whole.
    state=${state:-COMPLETED} ;;
esac
case $state in
BOOT_FAIL | CANCELLED* | DEADLINE | FAILED | NODE_FAIL | OUT_OF_MEMORY | PREEMPTED | TIMEOUT)
    echo failed ;;
COMPLETED)
    echo success ;;
*)
    echo running ;;
esac
