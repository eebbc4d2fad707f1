import { Table } from "../../ui";

interface Props {
  label: string;
  columns: string[];
  /** `more` follows the counts, without shading. */
  rows: { name: string; counts: number[]; more?: string[] }[];
  format?: (count: number) => string;
}

export function Matrix({ label, columns, rows, format = String }: Props) {
  const most = Math.max(Number.MIN_VALUE, ...rows.flatMap((row) => row.counts));
  return (
    <Table label={label} columns={columns}>
      {rows.map(({ name, counts, more = [] }) => (
        <tr key={name}>
          <th scope="row">{name}</th>
          {counts.map((count, index) => (
            <td key={index} class="study-cell" style={{ "--heat": `${(35 * count) / most}%` }}>
              {format(count)}
            </td>
          ))}
          {Array.from({ length: columns.length - 1 - counts.length - more.length }, () => (
            <td />
          ))}
          {more.map((figure, index) => (
            <td key={index}>{figure}</td>
          ))}
        </tr>
      ))}
    </Table>
  );
}
