import { createJobs } from "../pipeline/jobs.ts";
import { serveJobs } from "../pipeline/serve-jobs.ts";

serveJobs(createJobs);
