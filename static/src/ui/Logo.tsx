import logo from "./logo.svg";

export function Logo() {
  return (
    <span class="logo">
      <img src={logo} alt="" width={26} height={26} />
      rapt
    </span>
  );
}
