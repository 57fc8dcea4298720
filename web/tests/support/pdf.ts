const [CELL_WIDTH, CELL_HEIGHT] = [150, 20];

/** A page with a ruled table of ASCII text, written column by column as Hancom's programs do. */
export function tablePdf(columns: string[][]): Buffer {
  const cells = columns.flatMap((column, across) =>
    column.map((text, down) => {
      const [x, y] = [70 + CELL_WIDTH * across, 700 - CELL_HEIGHT * down];
      const frame = `${x} ${y} ${CELL_WIDTH} ${CELL_HEIGHT} re S`;
      return `${frame} BT /F1 11 Tf ${x + 6} ${y + 6} Td (${text}) Tj ET`;
    }),
  );
  const content = cells.join('\n');
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    '<< /Type /Pages /Kids [4 0 R] /Count 1 >>',
    '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>',
    `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 5 0 R
      /Resources << /Font << /F1 3 0 R >> >> >>`,
    `<< /Length ${content.length} >>\nstream\n${content}\nendstream`,
  ];
  let [body, table] = ['%PDF-1.4\n', `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`];
  for (const [index, object] of objects.entries()) {
    table += `${String(body.length).padStart(10, '0')} 00000 n \n`;
    body += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const trailer = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R >>`;
  return Buffer.from(`${body}${table}${trailer}\nstartxref\n${body.length}\n%%EOF\n`);
}
