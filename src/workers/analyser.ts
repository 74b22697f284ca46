import { createJobs } from "../pipeline/jobs.ts";
import { serveJobs } from "../pipeline/serve-jobs.ts";

// Only the message of an error leaves this process, and the streams of a parse make errors that nobody reads.
Error.stackTraceLimit = 0;
serveJobs(createJobs);
