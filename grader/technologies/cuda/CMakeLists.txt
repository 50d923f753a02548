strand_stage_headers(strand_sim probe.cu)
