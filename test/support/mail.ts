/** A plain message. Other fields become headers; one that is null is left out. */
export function plainMail({ body = "Lunch is at noon tomorrow.", ...headers } = {}) {
  const all = {
    From: "Sender <sender@example.test>",
    To: "trap@honey.test",
    Subject: "Lunch",
    Date: "Thu, 1 Jan 2026 10:00:00 +0000",
    ...headers,
  };
  const lines = Object.entries(all).flatMap(([name, value]) => (value === null ? [] : `${name}: ${value}`));
  return `${lines.join("\r\n")}\r\n\r\n${body}\r\n`;
}

/** A message with files, each { filename, content, type }. */
export function mailWithFiles(files, { body = "See the attached.", ...headers } = {}) {
  const parts = files.map(({ filename, content, type = "application/octet-stream" }) => {
    const encoded = Buffer.from(content).toString("base64").replace(/.{76}/g, "$&\r\n");
    const disposition = `Content-Disposition: attachment; filename="${filename}"`;
    return `--part\r\nContent-Type: ${type}\r\n${disposition}\r\nContent-Transfer-Encoding: base64\r\n\r\n${encoded}\r\n`;
  });
  return plainMail({
    "MIME-Version": "1.0",
    "Content-Type": 'multipart/mixed; boundary="part"',
    ...headers,
    body: `--part\r\nContent-Type: text/plain; charset=utf-8\r\n\r\n${body}\r\n${parts.join("")}--part--`,
  });
}
