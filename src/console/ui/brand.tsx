import logo from "./logo.svg";

export function Brand() {
  return (
    <span class="brand">
      <img src={logo} alt="" />
      Sundew
    </span>
  );
}
