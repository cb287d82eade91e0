#!/bin/sh
# Cancel jobs, each named ID or ID;CLUSTER.
for job; do
    case $job in
    *\;*) scancel --clusters="${job#*;}" "${job%%;*}" ;;
    *) scancel "$job" ;;
    esac
done
