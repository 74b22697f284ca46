// Makes links, domains and addresses in text unclickable, the way threat reports write them. It imports nothing, since
// the console uses it too.

const SCHEME = /(?<![a-z])(?:(https?|ftps?)(?=:)|(mailto|tel|sms|callto|skype|javascript|data|file):(?=\S))/gi;
// IDNA (RFC 3490 §3.1) reads three more characters as a dot. The ideographic one also ends sentences, so it counts only
// before a Latin letter or a digit.
const DOT = /(?<=[^\s.[])(?:[.\uff0e\uff61](?=[\p{L}\p{Cf}])|\u3002(?=[a-z0-9]))/giu;
const IPV4 = /(?<!\d)\d+(?:\.\d+){3,}/g;
const IPV6 = /(?<![\w:])[0-9a-f]{0,4}(?::[0-9a-f]{0,4}){2,7}(?![\w:])/gi;

const isIpv6 = (text: string) => /[0-9a-f]/i.test(text) && (text.includes("::") || text.split(":").length === 8);

/** `https://a.example/x` becomes `hxxps[://]a[.]example/x`, and `a@b.example` becomes `a[@]b[.]example`. */
export function defang(text: string): string {
  return text
    .replace(SCHEME, (_, web?: string, other?: string) => web?.replace(/t/gi, "x") ?? `${other}[:]`)
    .replace(/(?<!\[):\/\/|:\/\/(?!\])/g, "[://]")
    .replace(IPV4, (address) => address.replaceAll(".", "[.]"))
    .replace(IPV6, (address) => (isIpv6(address) ? address.replaceAll(":", "[:]") : address))
    .replace(DOT, "[.]")
    .replace(/(?<=[^\s[])@(?=\S)/g, "[@]");
}
