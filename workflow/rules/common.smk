def dataset_file(wildcards):
    """A bundled table comes with the workflow's sources, and not from a storage provider."""
    if bundled := plan.datasets[wildcards.dataset].get("bundled"):
        return workflow.source_path(f"../../data/{bundled}")
    return plan.dataset_file(wildcards.dataset)
