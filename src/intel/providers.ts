// The outbound mail servers of large providers, which carry the mail of many customers. Written by a language model.
// Providers move, so the networks only back up what reverse DNS and SPF tell about each message.

/** Confirmed reverse names. Those of sending services are the trackers in model/hosts.txt. */
export const outboundNames: readonly string[] = `
  google.com outlook.com hotmail.com yahoo.com yahoo.co.jp aol.com icloud.com me.com apple.com
  messagingengine.com protonmail.ch proton.me tutanota.de zoho.com zoho.eu zohomail.com mailbox.org posteo.de
  gmx.net gmx.com web.de kundenserver.de perfora.net mailout.ovh.net mail-out.ovh.net t-online.de smtpout.orange.fr
  yandex.net yandex.ru mail.ru qq.com 163.com 126.com mail.aliyun.com naver.com daum.net
  amazonses.com sendgrid.net mailgun.net mailgun.org mcsv.net mcdlv.net rsgsv.net mandrillapp.com mtasv.net
  sparkpostmail.com mailjet.com sendinblue.com sender-sib.com exacttarget.com salesforce.com mktomail.com
  hubspotemail.net constantcontact.com smtp2go.com mailchannels.net emailsrvr.com zendesk.com
  pphosted.com ppe-hosted.com mimecast.com messagelabs.com iphmx.com ess.barracuda.com antispamcloud.com`
  .trim()
  .split(/\s+/);

export const outboundNetworks: readonly string[] = Object.values({
  google:
    "64.233.160.0/19 66.102.0.0/20 66.249.80.0/20 72.14.192.0/18 74.125.0.0/16 108.177.0.0/17 142.250.0.0/15 172.217.0.0/16 172.253.0.0/16 173.194.0.0/16 209.85.128.0/17 216.58.192.0/19 216.239.32.0/19 2001:4860:4000::/36 2404:6800:4000::/36 2607:f8b0:4000::/36 2800:3f0:4000::/36 2a00:1450:4000::/36 2c0f:fb50:4000::/36",
  microsoft: "40.92.0.0/15 40.107.0.0/16 52.100.0.0/14 104.47.0.0/17 2a01:111:f400::/46",
  yahoo: "66.163.184.0/21 74.6.128.0/21 77.238.176.0/22 87.248.110.0/24 98.136.0.0/14",
  apple: "17.0.0.0/8",
  amazon: "23.249.208.0/20 23.251.224.0/19 54.240.0.0/18 69.169.224.0/20 76.223.176.0/20 199.255.192.0/22",
  sendgrid: "149.72.0.0/16 159.183.0.0/16 167.89.0.0/17 168.245.0.0/17 198.37.144.0/20 198.21.0.0/21",
  mailchimp: "148.105.0.0/16 198.2.128.0/18 205.201.128.0/20",
  mailgun: "69.72.32.0/20 159.135.224.0/20 161.38.192.0/20 198.61.254.0/23",
}).flatMap((networks) => networks.split(" "));
