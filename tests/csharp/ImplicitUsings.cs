// What a new .NET project imports into every file, and so into the runtime's sources if it compiles them.
global using System;
global using System.Collections.Generic;
global using System.IO;
global using System.Linq;
global using System.Net.Http;
global using System.Threading;
global using System.Threading.Tasks;
