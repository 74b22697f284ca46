// The real analysis process, except that a message can tell it to hang, crash or eat memory when its turn comes.
import "tsx";

const { createJobs } = await import("../../src/pipeline/jobs.ts");
const { serveJobs } = await import("../../src/pipeline/serve-jobs.ts");
const { unpack } = await import("../../src/store/packing.ts");

const block = (milliseconds) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);

serveJobs((setup) => {
  const jobs = createJobs(setup);
  return {
    ...jobs,
    async analyse(mail, facts) {
      const text = (await unpack(mail.bytes, mail.size)).toString();
      if (text.includes("PLEASE CRASH")) process.kill(process.pid, "SIGKILL");
      if (text.includes("PLEASE HANG")) block(Number.POSITIVE_INFINITY);
      for (const hoard = []; text.includes("PLEASE EAT"); block(10)) hoard.push(Buffer.alloc(2 ** 24, 1));
      return jobs.analyse(mail, facts);
    },
  };
});
