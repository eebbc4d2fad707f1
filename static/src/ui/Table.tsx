import type { ComponentChildren } from "preact";

interface Props {
  label: string;
  columns: string[];
  children: ComponentChildren;
}

/** On a narrow screen it scrolls sideways, by keyboard too. */
export function Table({ label, columns, children }: Props) {
  return (
    <div class="card table-scroll" role="group" aria-label={label} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column} scope="col">
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}
