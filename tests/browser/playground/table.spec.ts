import { expect, test } from '@playwright/test';
import { parseTable } from '../../../web/src/data/table';

const read = (text: string) =>
  Object.fromEntries(parseTable(text).columns.map(({ name, values, problem }) => [name, problem ?? [...values]]));

const SAME_TABLE = {
  'nothing unusual': 'n,x\n0,1.5\n3,1234.25\n2,-4\n',
  'a byte order mark and CRLF': '\uFEFFn,x\r\n0,1.5\r\n3,1234.25\r\n2,-4',
  'quotes and thousands': '"n","x"\n"0","1.5"\n"3","1,234.25"\n"2","-4"\n',
  'semicolons and decimal commas': 'n;x\n0;1,5\n3;1.234,25\n2;-4\n',
  'quoted decimal commas': 'n,x\n0,"1,5"\n3,"1234,25"\n2,-4\n',
  'tabs and padding': 'n\t x \n 0\t1.5\n3\t1.23425E+03\n2\t−4\n',
  'a separator line': 'sep=;\nn;x\n0;1,5\n3;1234,25\n2;-4\n',
  'a title, empty rows and columns': ',Visits,,\n,,,\n,n,x,\n,0,1.5,\n,,,\n,3,1234.25,\n,2,-4,\n',
  'a total and a note': 'n,x\n0,1.5\n3,1234.25\n2,-4\nTotal,1231.75\nSource: a survey,\n',
  'a row of units': 'n,x\n,kg\n0,1.5\n3,1234.25\n2,-4\n',
  'full-width digits': 'n,x\n０,１.５\n3,1234.25\n2,-4\n',
  'a repeated header': 'n,x\n0,1.5\nn,x\n3,1234.25\n2,-4\n',
};

for (const [form, text] of Object.entries(SAME_TABLE)) {
  test(`a table with ${form}`, () => expect(read(text)).toEqual({ n: [0, 3, 2], x: [1.5, 1234.25, -4] }));
}

test('missing values, booleans, text, and names that are absent or numbers', () => {
  expect(read('n,ok,city\n1,TRUE,Oslo\n#N/A,FALSE,Rome\n,true,Bern\n')).toEqual({
    n: [1, NaN, NaN],
    ok: [1, 0, 1],
    city: 'row 2 holds “Oslo”, which is not a number',
  });
  expect(read('1,2\n3,4\n')).toEqual({ 'column 1': [1, 3], 'column 2': [2, 4] });
  expect(read('n,2024\n1,2\n3,4\n')).toEqual({ n: [1, 3], 2024: [2, 4] });
});

test('what cannot be read in one way is refused, with its place', () => {
  expect(() => read('n,x\n1,"1,234"\n2,5\n')).toThrow(/Line 2: “1,234” is ambiguous/);
  expect(() => read('n,x\n1,2\n1,2,5\n3,4\n')).toThrow(/Row 3 has 3 cells/);
  expect(() => read('n,x\n1,"2\n3,4\n')).toThrow(/Row 2: Quoted field unterminated/);
  expect(() => read('n,x\n')).toThrow(/Expected rows of numbers/);
});
